from pathlib import Path

import nbformat

from tests.needs import skip_unless_released
from textclf_core import load_model

PROJECT = Path(__file__).parents[1] / "notebooks/project/term_project.ipynb"


def test_the_project_goes_from_a_students_file_to_a_saved_model(tmp_path, monkeypatch, capsys):
    skip_unless_released("project/term_project.ipynb")
    monkeypatch.chdir(tmp_path)
    rows = [
        f"{word} {'abcdefghij'[n % 10] * (n // 10 + 1)},{word}" for word in ("sun", "rain") for n in range(40)
    ]
    Path("mine.csv").write_text("\n".join(["text,label", *rows]))
    code = "\n".join(cell.source for cell in nbformat.read(PROJECT, 4).cells if cell.cell_type == "code")
    for old, new in [
        ("FILE = None", "FILE = 'mine.csv'"),
        ("= False", "= True"),
        ("= []", "= list(sample.labels)"),
    ]:
        code = code.replace(old, new)
    exec(code, {})
    assert "κ = 1.00" in capsys.readouterr().out
    assert list(load_model(next(tmp_path.glob("*.model"))).predict(["rain", "sun"])) == ["rain", "sun"]

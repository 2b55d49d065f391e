"""The steps of docs/your_course.md, on three classes in Chinese."""

import os
import random
import shutil
import subprocess
import sys

import nbformat

from instructor.tests.homeworks import ROOT

WORDS = {"好评": "好棒喜欢满意", "差评": "差烂失望退货", "中评": "一般还行普通"}
IMPORTS = "from textclf_core import read_corpus\nfrom textclf_core.teaching.data_files import data_file\n"


def run_in(folder, *arguments):
    env = {**os.environ, "PYTHONPATH": str(folder)}
    result = subprocess.run([sys.executable, *arguments], cwd=folder, env=env, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()


def build_in_chinese(course, lesson):
    for package in ("textclf_core", "textclf_tools"):
        shutil.copytree(ROOT / package, course / package)
    draw = random.Random(0).choices
    rows = [f"{''.join(draw(own + '这个东西很不太了的', k=12))},{c}" for c, own in [*WORDS.items()] * 90]
    (course / "textclf_core/teaching/data/zh.csv").write_text("\n".join(["text,label", *rows]), "utf-8")
    source = (
        (ROOT / lesson).read_text(encoding="utf-8").replace("import PROBES\n", "import PROBES\n" + IMPORTS)
    )
    (course / lesson).parent.mkdir(parents=True)
    mine = source.replace('load_corpus("rotten")', 'read_corpus(data_file("zh.csv"))')
    (course / lesson).write_text(mine, encoding="utf-8")
    run_in(course, "-m", "textclf_tools.cli", "build", lesson)


def test_lesson_00_takes_its_classes_from_the_corpus(tmp_path):
    build_in_chinese(tmp_path, "instructor/lessons/00_start_here.py")
    notebook = nbformat.read(tmp_path / "notebooks/00_start_here.ipynb", 4)
    shown = "".join(str(cell.outputs) for cell in notebook.cells if cell.cell_type == "code")
    assert "memoriser  33.3%" in shown  # it guesses one of three equal classes
    assert "Always 中评: 45.0%" in shown  # the flop has 9 + 9 texts of two classes, and 2 of the last


def test_lesson_02_is_built_and_exported_on_a_data_file_in_chinese(tmp_path):
    course, edition = tmp_path / "course", tmp_path / "edition"
    build_in_chinese(course, "instructor/lessons/02_naive_bayes.py")
    run_in(course, "-m", "textclf_tools.cli", "export", edition)
    shutil.rmtree(course)
    run_in(edition, "-c", IMPORTS + "assert len(read_corpus(data_file('zh.csv'))) == 270")

    notebook = nbformat.read(edition / "notebooks/02_naive_bayes.ipynb", 4)
    shown = {cell.source: str(cell.outputs) for cell in notebook.cells if cell.cell_type == "code"}
    [zeros] = [outputs for outputs in shown.values() if "count of zero" in outputs]
    assert "67% of the 27 tokens" in zeros  # each class has 6 characters of its own, and all share 9
    assert any(f"P({name} | d)" in shown["figures.explore_evidence(train)"] for name in WORDS)

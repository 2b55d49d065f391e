"""For tests that need something which a user may not have."""

import os
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
WITHOUT_TORCH = ("00", "01", "02", "03", "04", "05", "17")  # the lessons that never import it


def unavailable(reason):
    """Skip the test and say why or, where everything is meant to be installed, fail it."""
    if os.environ.get("TEXTCLF_REQUIRE_ALL") == "1":
        pytest.fail(f"Required here: {reason}")
    pytest.skip(reason)


def skip_without_torch(lesson):
    """Skip a test of a lesson, such as "07_recurrent_networks", that needs torch where there is none."""
    if not lesson.startswith(WITHOUT_TORCH) and not find_spec("torch"):
        unavailable(f"Lesson {lesson[:2]} needs PyTorch, which is not installed.")


def skip_unless_released(notebook):
    """Skip a test of a notebook, such as "03_features.ipynb", that a students' edition holds back."""
    if not (ROOT / "instructor").is_dir() and not (ROOT / "notebooks" / notebook).is_file():
        pytest.skip(f"this edition has not released {notebook}")

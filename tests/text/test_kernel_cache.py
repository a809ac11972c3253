import os
import subprocess
import sys

FILES = {
    "__init__.py": "",
    "words.txt": "one two",
    "constants.py": "from pathlib import Path\nBASE = 100\n"
    "WORDS = len(Path(__file__).with_name('words.txt').read_text().split())",
    "steps.py": "from harvest.text.kernel import step\nfrom toy import (\n    constants as c,\n)\n"
    "@step\ndef part():\n    return 10 + c.BASE + c.WORDS",
    "whole.py": "from harvest.text.kernel import kernel\nfrom toy.steps import part\n"
    "@kernel\ndef whole():\n    return part()",
    "unrelated.py": "A = 1",
}
CALL = """
from harvest.text.interpreter import stop_interpreting
from toy.whole import whole
stop_interpreting()
print(whole(), len(whole.stats.cache_hits))
"""


def test_a_kernel_is_compiled_again_only_when_something_under_it_changes(tmp_path):
    (package := tmp_path / "toy").mkdir()
    for name, text in FILES.items():
        (package / name).write_text(text)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}

    def result_and_hits(name, old, new):
        (package / name).write_text((package / name).read_text().replace(old, new))
        return subprocess.check_output([sys.executable, "-c", CALL], cwd=tmp_path, env=environment, text=True).split()

    assert result_and_hits("unrelated.py", "1", "2") == ["112", "0"]
    assert result_and_hits("unrelated.py", "2", "3") == ["112", "1"]
    assert result_and_hits("steps.py", "10", "20") == ["122", "0"]
    assert result_and_hits("constants.py", "100", "200") == ["222", "0"]
    assert result_and_hits("words.txt", "two", "two three") == ["223", "0"]

import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
# A part may import only from the lines below its own.
LAYERS = [
    {"ui", "estimator", "cli"},
    {"warming", "interface", "notebook"},
    {"lessons"},
    {"charts"},
    {"analysis"},
    {"results", "selection", "exercises"},
    {"methods"},
    {"data"},
    {"core", "files"},
    {"errors", "progress", "threads", "wording"},
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


def modules():
    paths = [path for path in (ROOT / "kmeans").rglob("*.py") if path != ROOT / "kmeans/__init__.py"]
    return [(path.relative_to(ROOT).parts[1].removesuffix(".py"), path) for path in paths]


def test_imports_run_one_way():
    depth = {part: level for level, parts in enumerate(LAYERS) for part in parts} | {"trace": len(LAYERS)}
    for part, path in modules():
        for name in imports(path):
            assert name[0] != "kmeans" or name[1] == part or depth[name[1]] > depth[part], (path, name)


def test_only_the_app_imports_streamlit_and_one_module_its_private_names():
    used = [
        (part, path, name) for part, path in modules() for name in imports(path) if name[0] == "streamlit"
    ]
    assert {part for part, _, _ in used} == {"ui"}
    assert {path.name for _, path, name in used if len(name) > 1} == {"internals.py"}


def test_pages_use_only_the_interface():
    used = {tuple(name[:2]) for path in (ROOT / "pages").glob("*.py") for name in imports(path)}
    assert used <= {("kmeans", "ui"), ("streamlit",)}


def test_the_library_loads_neither_streamlit_nor_scikit_learn():
    program = "from kmeans import analyze, load, trace, choose_k, read_table; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert {"numba"} == {"numba", "streamlit", "sklearn"} & set(loaded)


def test_reading_and_scaling_need_no_numba():
    program = "import kmeans.data.preparing, sys; print(*sys.modules)"
    assert (
        "numba" not in subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    )

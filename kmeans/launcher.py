"""The `kmeans-lab` command: `streamlit run` on the app, wherever it is installed."""

import sys
from pathlib import Path


def main() -> None:
    from streamlit.web import cli

    package = Path(__file__).parent
    folder = package / "_app" if (package / "_app").is_dir() else package.parent  # a wheel, or a checkout
    cli.main(["run", str(folder / "app.py"), *sys.argv[1:]], prog_name="streamlit")

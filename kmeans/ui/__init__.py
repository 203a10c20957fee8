"""The only package that imports Streamlit."""

import os

# Idle OpenMP and BLAS threads spin by default, and take a core from the browser and from other sessions.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")

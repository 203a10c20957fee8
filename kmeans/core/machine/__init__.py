"""What lies under the engine: numba's private names, and LLVM. There is no k-means in here."""

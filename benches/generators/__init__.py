"""Writers of large Tiger programs, for measuring the compiler itself."""

"""One Panel Viewer a file; `catalog` lists them."""

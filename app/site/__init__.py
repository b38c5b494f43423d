"""Build time only: pinned downloads, the bundle, the pages and a server."""

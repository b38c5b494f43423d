"""What lessons and the site are both built with: a cache, npm and pip, esbuild and templates."""

project = "My course"
html_js_files = ["https://example.org/lab/embed.js"]

site_name: My course
extra_javascript:
  - https://example.org/lab/embed.js
theme:
  name: mkdocs
  highlightjs: false # it would come from another host

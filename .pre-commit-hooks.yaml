- id: derive
  name: derive check
  description: Find the wrong lines in the mathematics of Markdown, LaTeX and Jupyter notes.
  entry: derive check
  language: python
  files: '(?i)\.(md|markdown|mdx|qmd|rmd|rst|tex|latex|ltx|ipynb)$'
  require_serial: true # derive uses every core itself

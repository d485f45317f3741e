project:
  type: website
  output-dir: _docs
  render: ["**/*.ipynb"]

format:
  html:
    theme: [default, site.scss]
    toc: true
    tbl-colwidths: false
    toc-depth: 3
    html-math-method: mathml
    highlight-style: github
    code-overflow: scroll
    grid:
      sidebar-width: 280px
      body-width: 900px
      margin-width: 220px

website:
  title: taco
  description: What a running case will do next, and why some cases go wrong
  page-navigation: true
  sidebar:
    style: docked
    search: true
    collapse-level: 1

# tools/build_docs.py writes the sidebar's contents.
metadata-files: [sidebar.yml]

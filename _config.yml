title: Reading Digits with TensorFlow
author: the mnist-book authors
copyright: "2026"
only_build_toc_files: true

execute:
  execute_notebooks: "off" # the site shows the stored outputs, which nbval checks

parse:
  myst_enable_extensions: [dollarmath]

sphinx:
  recursive_update: true
  config:
    include_patterns: ["book/**"] # or .venv is read too
    language: en
    # Jupyter Book's own list, less sphinx_thebe, which throws on every page without a network.
    extensions:
      - jupyter_book
      - myst_nb
      - mnist_book.site
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx_multitoc_numbering
      - sphinx-mathjax-offline
    # Widgets appear in their HTML form, with no script from a CDN.
    nb_ipywidgets_js: {}
    nb_mime_priority_overrides: [[html, application/vnd.jupyter.widget-view+json, null]]
    numfig: true
    numfig_format: {figure: "Figure %s"}
    # A link to a section is written as JupyterLab wants it, and works on the site too.
    myst_heading_anchors: 3
    myst_heading_slug_func: mnist_book.site.glossary.to_jupyter_anchor
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    html_use_index: false # no page has index entries, so genindex.html would be empty
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_context:
      default_mode: auto
    html_theme_options:
      navbar_persistent: [] # or the menu button is dead
      home_page_in_toc: true

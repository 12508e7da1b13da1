title: Ensemble Learning
author: the Ensemble Book contributors
copyright: "2026"
only_build_toc_files: true

execute:
  execute_notebooks: force  # `ensemble-book` decides which chapters are stale
  run_in_temp: true         # so a chapter may save a file, even from a read-only install
  stderr_output: error      # a warning in a cell fails the build
  timeout: 600

parse:
  myst_enable_extensions: [dollarmath]  # only what JupyterLab shows in the same way

latex:
  use_jupyterbook_latex: false  # it would make the chapters run one at a time

html:
  home_page_in_navbar: true

sphinx:
  recursive_update: true
  extra_extensions: [ensemble_lib.book.site.extension, sphinx.ext.autodoc, sphinx.ext.napoleon]
  config:
    nb_execution_show_tb: true
    nb_merge_streams: true
    default_role: code
    add_module_names: false
    autodoc_typehints: none
    autodoc_member_order: bysource
    toc_object_entries_show_parents: hide
    myst_heading_anchors: 4
    # A page has no kernel, so it takes a figure's self-contained HTML rather than its widget.
    nb_mime_priority_overrides: [[html, application/vnd.jupyter.widget-view+json, null]]
    html_theme_options:
      article_header_end: [language-switch.html, article-header-buttons.html]
      back_to_top_button: false  # it would cover the editing buttons
      navbar_persistent: []  # else the menu button is dead and the search box doubled

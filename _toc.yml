format: jb-book
root: chapters/00-start
parts:
  - caption: Boosting
    chapters:
      - file: chapters/03-adaboost

format: jb-book
root: book/welcome
parts:
  - caption: Foundations
    numbered: 1
    chapters:
      - file: book/the-data
      - file: book/softmax-regression
      - file: book/hidden-layers
      - file: book/backpropagation-by-hand
  - caption: Convolutional networks
    numbered: 1
    chapters:
      - file: book/convolution-and-pooling
      - file: book/a-cnn-shape-by-shape
      - file: book/training-it-well
      - file: book/better-and-faster
      - file: book/mistakes
  - caption: Your own work
    numbered: 1
    chapters:
      - file: book/your-handwriting
      - file: book/make-it-yours
      - file: book/your-images
      - file: book/a-project-start-to-finish
      - file: book/beyond-classes
      - file: book/where-next
  - caption: "Going further: optional"
    numbered: 1
    chapters:
      - file: book/the-long-run
      - file: book/looking-inside
      - file: book/faster-still
      - file: book/whole-numbers
      - file: book/saving-and-scaling
  - caption: Appendices
    chapters:
      - file: book/installing
      - file: book/teaching
      - file: book/tensorflow-1-to-2
      - file: book/troubleshooting
      - file: book/glossary
      - file: book/reading-pictures
      - file: book/data-formats
      - file: book/helpers-reference
      - file: book/credits

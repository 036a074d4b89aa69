# For answer and judge models at an endpoint, which the user must name. Nothing is cut down, and no GPU is needed.
models:
  answer: {}
  judge: {}

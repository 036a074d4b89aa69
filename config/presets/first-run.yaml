# Laid over the cpu preset, unless the tiny chat model answers or the config sets `questions` or `multihop` for `builtin`.
corpora:
  builtin: {companies: 5, years: 2, questions: 0, multihop: 0, short: 140, scope: corpus}

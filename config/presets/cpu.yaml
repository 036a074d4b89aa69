# A real ranking of the systems that answer in one call, in minutes, on two cores. docs/benchmarks.md says why this reader.
# A config that needs a chat model, as an agent does, and names none, gets base.yaml's tiny one in its place.
models:
  answer: {backend: reader, name: deepset/tinyroberta-squad2, revision: 12b287c9df677e28b07f0a023850dba68c997dbf}
corpora:
  builtin: {companies: 2, years: 1, pages: 12, questions: 2, multihop: 1} # unless first-run.yaml applies
experiments: [trails]

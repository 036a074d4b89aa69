"""The one way in which questions are asked and answers are scored.

The work is a set of tasks, each a system, a question and a repeat. `queue.Runner` puts them through one queue, and
keeps each answer in `store.AnswerStore` under a hash of all that it depends on. A rule of `stopping` says which tasks
start, and when: all that are left, as many as a budget bears, or only those that the cache can answer.
"""

"""Reading JavaScript and TypeScript that make a robots.txt or configure a framework. Nothing of the user's is run.

reader.py and configs.py are the two ways in. The evaluator is one class in layers, each of which builds on the one
before: expressions, operators, calls, built_ins, bindings, statements, postponing, interpreter. Whatever it does not
model goes to heap.py, which makes all that such code can reach unknown.
"""

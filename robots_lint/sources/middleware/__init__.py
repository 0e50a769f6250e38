"""What a middleware does with a crawler's request for /robots.txt. Nothing of the user's is run.

layers.py is the way in, and patterns.py says which paths a matcher covers. reader.py has the evaluator call the
middleware, with the objects of web.py and the frameworks and packages of models.js.
"""

"""The chapters' longer plotting code: one module for each chapter.

Each function draws one figure from the arrays that the chapter passes to it. None trains or runs a model.
"""

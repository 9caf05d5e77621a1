"""Fills in what a layout leaves out, from the names and the cells of a table.

Every word list and threshold that gives a column its role is in this folder. Where two layouts fit,
or one leaves something that matters unexplained, a guess asks by raising `InputError`.
"""

"""Grading a class: each submission is checked, in a sandbox, against one recording.

solution -> assignment -> (submissions -> answers -> marking, in isolation) -> sheets -> reports
"""

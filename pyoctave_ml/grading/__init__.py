"""Grading a class: each submission is checked, in a sandbox, against one recording.

solution -> assignment -> (submissions -> staging -> marking, in a sandbox) -> sheets -> reports
"""

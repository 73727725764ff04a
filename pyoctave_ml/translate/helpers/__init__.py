"""What translated code calls as `oc.name`, where plain NumPy would part from Octave."""

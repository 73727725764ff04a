function names = pyoctave_classes ()
  % The dense classes in the order of their codes, which start at 0.
  names = {"double", "single", "logical", "char", "int8", "uint8", "int16", "uint16", ...
           "int32", "uint32", "int64", "uint64"};
end

function value = optimget (options, name, default = [])
  % Octave's solvers read their tolerances here. Other tolerances show how much of an answer is
  % only where the solver happened to stop.
  value = default;
  if (isstruct (options))
    for field = fieldnames (options)'
      if (strcmpi (field{1}, name) && ! isempty (options.(field{1})))
        value = options.(field{1});
      end
    end
  end
  if (any (strcmpi (name, {"TolX", "TolFun"})))
    value *= pyoctave_notes ("plan").tolerances;
  end
end

function outputs = pyoctave_sampled (outputs)
  % Put its values at the request's points in place of each handle; python/handles.py has the twin.
  % A point is a count of outputs, and the arguments.
  global pyoctave_points;
  if (! isempty (pyoctave_points))
    outputs = pyoctave_mapped (outputs, @(f) sample (f, pyoctave_points));
  end
end

function sampled = sample (f, points)
  results = cell (size (points));
  for k = 1:numel (points)
    try
      outputs = cell (1, points{k}{1});
      [outputs{:}] = f (points{k}{2:end});
      results{k} = outputs;
      if (isscalar (outputs))
        results(k) = outputs;
      end
    catch failure
      results{k} = struct ("pyoctave_opaque", failure.message);
    end
  end
  % The caller knows the points.
  sampled = struct ("pyoctave_sampled", {{[1; 0; 1; 0], pyoctave_pack(results)}});
end

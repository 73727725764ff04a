function array = pyoctave_filled (fill, varargin)
  % Call zeros, ones or the like as older Octaves did: of several dimensions, each is the first
  % element of what is given for it.
  count = find ([cellfun("ischar", varargin), true], 1) - 1;
  for k = 1:count * (count > 1)
    varargin{k} = varargin{k}(1:min (1, end));
  end
  array = fill (varargin{:});
end

function packed = pyoctave_pack (values)
  % A cell of values as one column of doubles; the twin of pack in protocol/wire.py.

  values = values(:);
  encoded = ! (cellfun ("isclass", values, "double") & cellfun ("isreal", values) ...
               & cellfun ("ndims", values) == 2 & ! cellfun (@issparse, values));
  for k = find (encoded)'
    values{k} = encode (values{k}, 0);
  end
  data = cellfun (@vec, values, "UniformOutput", false);
  packed = vertcat (numel (values), 2 * encoded, cellfun ("size", values, 1), ...
                    cellfun ("size", values, 2), data{:});
end

function tokens = encode (value, depth)
  shape = [ndims(value); size(value)'];
  code = find (strcmp (class (value), pyoctave_classes ())) - 1;
  parts = {};
  if (depth > 32)
    tokens = [16; 0; 0];
    parts = {"a value nested more than 32 deep"};
  elseif (issparse (value))
    [i, j, entries] = find (value);
    tokens = [14; 0; shape];
    parts = {i(:), j(:), entries(:)};
  elseif (! isempty (code))
    flat = value(:);
    if (iscomplex (value))
      flat = [real(flat); imag(flat)];
    elseif (code >= 10)
      flat = typecast (flat, "uint32");
    elseif (code == 3)
      flat = uint8 (flat);
    end
    tokens = [code; iscomplex(value); shape; double(flat(:))];
  elseif (iscell (value))
    tokens = [12; 0; shape];
    parts = value;
  elseif (isstruct (value) && isfield (value, "pyoctave_sampled"))
    tokens = [18; 0; 0];
    parts = value.pyoctave_sampled;
  elseif (isstruct (value) && isfield (value, "pyoctave_opaque"))
    tokens = [16; 0; 0];
    parts = {value.pyoctave_opaque};
  elseif (isstruct (value))
    tokens = [13; 0; shape];
    parts = [{fieldnames(value)}; struct2cell(value)(:)];
  elseif (is_function_handle (value))
    tokens = [17; 0; 0];
    parts = handle_parts (value);
  else
    tokens = [16; 0; 0];
    parts = {["an Octave ", strrep(class (value), "_", " ")]};
  end
  for k = 1:numel (parts)
    parts{k} = encode (parts{k}, depth + 1);
  end
  tokens = vertcat (tokens, parts{:});
end

function parts = handle_parts (f)
  % A nested function or a subfunction cannot be reached by its name, so it gets no text.
  about = functions (f);
  parts = {"", struct(), ""};
  if (strcmp (about.type, "anonymous") && isfield (about.workspace{1}, "pyoctave_used"))
    parts = handle_parts (about.workspace{1}.pyoctave_used);  % See script/pyoctave_using.m.
  elseif (strcmp (about.type, "anonymous"))
    parts(1:2) = {func2str(f), about.workspace{1}};
  elseif (strcmp (about.type, "simple"))
    parts{1} = ["@", func2str(f)];
  end
end

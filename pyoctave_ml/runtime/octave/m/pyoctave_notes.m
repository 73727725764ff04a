function answer = pyoctave_notes (action, first, second)
  % What is known of the script that is running. It survives the script's "clear all".
  persistent notes = [];
  persistent series = {};
  mlock ();

  switch (action)
    case "start"
      notes = struct ("plan", first, "inputs", {second}, "given", false (size (second)), ...
                      "variables", struct (), "unsent", struct (), "other_plots", {{}}, ...
                      "failure", [], "elements", 0, "points", 0);
      series = {};
    case "stop"
      answer = notes;
      answer.series = series;
      [notes, series] = deal ([], {});
    case "plan"  % Empty if no script is running.
      answer = [];
      if (! isempty (notes))
        answer = notes.plan;
      end
    case "input"
      answer = notes.inputs{first};
      notes.given(first) = true;
    case "is waiting"
      answer = ! notes.given(first);
    case "failure"
      notes.failure = first;
    case "line"  % The script's own, in a stack of calls.
      own = first(! cellfun ("isempty", strfind ({first.file}, "pyoctave_running.m")));
      answer = [[own([own.line] > 0).line], 0](1);
    case "variable"
      [plan, count] = deal (notes.plan, sizeof (second) / 8);
      is_wanted = isempty (plan.wanted) || any (strcmpi (strrep (first, "_", ""), plan.wanted));
      if (is_wanted && ! strncmp (first, "pyoctave_", 9))
        if (is_function_handle (second))
          notes.unsent.(first) = "a function handle";
        elseif (count > min (plan.max_elements, plan.max_in_all - notes.elements))
          notes.unsent.(first) = "too large";
        elseif (! (isfloat (second) && ! isempty (second) && second(1) == plan.handle))
          notes.variables.(first) = second;
          notes.elements += count;
        end
      end
    case "series"
      notes.points += rows (first.points) + notes.plan.points_a_series;
      if (notes.points <= notes.plan.max_points)
        series{end + 1} = first;
      else
        pyoctave_notes ("other plot", notes.plan.too_many);
      end
    case "other plot"
      if (! any (strcmp (first, notes.other_plots)))
        notes.other_plots{end + 1} = first;
      end
  end
end

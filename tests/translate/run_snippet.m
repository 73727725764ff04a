function run_snippet (log, name, outputs, rounds, draw)
  % Log what a snippet gives and prints for each draw of arguments, then run its watched copy.
  for round = 1:rounds
    rand ("state", round + sum (name));
    randn ("state", round + sum (name));
    given = draw (1 + round, 2 + mod (2 * round, 5), round);
    results = watched = cell (1, outputs);
    printed = failure = "";
    try
      printed = evalc ("[results{:}] = feval (name, given{:});");
    catch problem
      failure = ["error: ", problem.message];
    end
    fprintf (log, '["%s",%s]\n', name, shown ({given, results, printed, failure}));
    try
      evalc ("[watched{:}] = feval (['watched_', name], given{:});");
    end
  end
end

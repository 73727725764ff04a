function greeting = pyoctave_setup ()
  % Prepare this Octave to run other people's code unattended, and name its version.

  crash_dumps_octave_core (false);
  sighup_dumps_octave_core (false);
  sigterm_dumps_octave_core (false);
  warning ("off", "Octave:shadowed-function");

  % octave_kernel's own input and pause read Python's stdin, and would win over ours.
  kernel = file_in_loadpath ("_make_figures.m");
  if (! isempty (kernel))
    rmpath (fileparts (kernel));
  end

  stubs = tempname ();
  mkdir (stubs);
  write_stubs (stubs, "varargout(1:nargout) = {pyoctave_plotted(mfilename (), varargin)};", ...
    ["area bar bar3 barh boxplot compass contour contour3 contourf errorbar ezcontour ezmesh ", ...
     "ezplot fcontour fsurf ezplot3 ezsurf feather fill fill3 fplot histogram image imagesc imshow line loglog mesh ", ...
     "meshc meshz patch pcolor pie plot plot3 plotyy polar quiver quiver3 rectangle ribbon ", ...
     "scatter scatter3 semilogx semilogy slice spy stairs stem stem3 surf surface surfc surfl ", ...
     "trimesh triplot trisurf waterfall xline yline"]);
  write_stubs (stubs, "if (nargout), varargout(1:nargout) = {pyoctave_plotted()}; end", ...
    ["alpha annotation axes beep box camlight caxis cla clabel clc clf clim close colorbar ", ...
     "daspect drawnow figure gca gcf grid hold legend light lighting material newplot nexttile ", ...
     "pause pbaspect print refresh rotate3d saveas set sgtitle shading shg sound soundsc ", ...
     "subplot text tiledlayout title view waitbar waitfor waitforbuttonpress xlabel ", ...
     "xticklabels xticks ylabel yticklabels yticks zlabel"]);
  write_stubs (stubs, ["maps = [{viridis(256)}, varargin(cellfun (@isfloat, varargin))]; ", ...
                       "varargout(1:nargout) = maps(end);"], "colormap");
  write_stubs (stubs, "varargout(1:nargout) = {[0, 1, 0, 1]};", "axis xlim ylim zlim");
  write_stubs (stubs, "varargout(1:nargout) = {[]};", "get ginput keyboard");
  write_stubs (stubs, "varargout(1:nargout) = {''};", "kbhit");
  write_stubs (stubs, "varargout = {[]}; if (nargin > 1), varargout = {''}; end", "input");
  write_stubs (stubs, "error ('pyoctave:exit', 'the code called exit');", "exit quit");
  redirect = ["folders = cellfun (@pyoctave_copy_of, varargin, 'UniformOutput', false); ", ...
              "[varargout{1:nargout}] = builtin (mfilename (), folders{:});"];
  write_stubs (stubs, redirect, "addpath cd chdir");
  addpath (stubs);
  greeting = ["Octave ", OCTAVE_VERSION];
end

function write_stubs (folder, body, names)
  for name = ostrsplit (names, " ")
    file = fopen ([folder, "/", name{1}, ".m"], "w");
    fprintf (file, "function varargout = %s (varargin)\n  %s\nend\n", name{1}, body);
    fclose (file);
  end
end

%%
%class Words
%int
%%
[a-z]+ { return 1; }
[^]    { }

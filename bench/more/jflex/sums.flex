%%
%class Sums
%unicode
%int
%line
%state TEXT
Digits = [0-9]+
%%
<YYINITIAL> {
  {Digits} ("." {Digits})? { return 1; }
  "let" | "in"             { return 2; }
  [a-zA-Z_] [a-zA-Z0-9_]*  { return 3; }
  [-+*/()=]                { return 4; }
  \"                       { yybegin(TEXT); }
}
<TEXT> \" { yybegin(YYINITIAL); return 5; }
[^]       { }

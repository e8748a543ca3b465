grammar Settings;
file : section* EOF ;
section : '[' NAME ']' entry* ;
entry : NAME '=' value (',' value)* ';' ;
value : NAME | TEXT | 'on' | 'off' ;
NAME : ('a'..'z' | '_')+ ;
TEXT : '"' ~'"'* '"' ;
SPACE : (' ' | '\n')+ { skip(); } ;

grammar Sums;
sum : product (('+' | '-') product)* ;
product : atom ('*' atom)* ;
atom : NUMBER | '(' sum ')' ;
NUMBER : '0'..'9'+ ;
SPACE : ' '+ { skip(); } ;

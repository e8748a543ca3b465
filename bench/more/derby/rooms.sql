create table rooms (number int primary key, beds int);
insert into rooms values (1, 2), (2, 1), (3, 2);
select beds, count(*) from rooms group by beds order by beds;

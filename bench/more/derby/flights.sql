create table flights (code char(5) primary key, target varchar(20), fare decimal(7, 2) check (fare > 0));
create table changes (code char(5), difference decimal(7, 2));
create trigger audit after update on flights referencing old as o new as n for each row
    insert into changes values (n.code, n.fare - o.fare);
create function setting(name varchar(40)) returns varchar(200) language java parameter style java
    external name 'java.lang.System.getProperty';
insert into flights values ('TH101', 'Oslo', 89.90), ('TH102', 'Oslo', 120), ('TH230', 'Porto', 64.25);
insert into flights values ('TH999', 'Rome', -1);
update flights set fare = fare * 1.1 where target like 'O%';
select target, avg(fare), sum(difference) from flights f left join changes c on f.code = c.code group by target order by 1;
values setting('user.home');

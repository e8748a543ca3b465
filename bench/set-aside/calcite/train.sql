select d."name", count(*), avg(e."salary") from "staff" e join "departments" d on e."department" = d."id" group by d."name" order by 1
select "name", "salary" from "staff" where "salary" > (select avg("salary") from "staff") order by "salary" desc, "name" limit 5

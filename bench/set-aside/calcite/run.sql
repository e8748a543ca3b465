select d."city", max(e."salary"), sum(e."salary") from "departments" d left join "staff" e on e."department" = d."id" where e."id" > 10 group by d."city" order by 1
select upper("name") from "staff" where "department" in (select "id" from "departments" where "city" = 'York') order by 1 limit 8

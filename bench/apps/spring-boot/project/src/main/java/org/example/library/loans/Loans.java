package org.example.library.loans;

import java.time.LocalDate;
import java.util.List;
import org.example.library.catalog.Book;
import org.example.library.members.Member;
import org.springframework.data.jpa.repository.*;

public interface Loans extends JpaRepository<Loan, Long> {
    List<Loan> findByMemberOrderByDueAscIdAsc(Member member);

    int countByBookAndReturnedIsNull(Book book);

    int countByMemberAndReturnedIsNull(Member member);

    @Query("select l from Loan l join fetch l.book join fetch l.member where l.returned is null and l.due < :day order by l.due, l.id")
    List<Loan> overdueOn(LocalDate day);
}

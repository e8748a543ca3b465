package org.example.library.loans;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.example.library.NotFound;
import org.example.library.catalog.*;
import org.example.library.members.*;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@Transactional
public class Desk {
    public record Slip(long id, String book, String member, LocalDate due, BigDecimal fine) {}

    public static class Refusal extends RuntimeException {
        Refusal(String reason) { super(reason); }
    }

    private final Books books;
    private final Members members;
    private final Loans loans;
    private final Rules rules;

    Desk(Books books, Members members, Loans loans, Rules rules) {
        this.books = books;
        this.members = members;
        this.loans = loans;
        this.rules = rules;
    }

    public Slip lend(long bookId, long memberId, LocalDate from, int days) {
        Book book = books.findById(bookId).orElseThrow(() -> new NotFound("book", bookId));
        Member member = members.findById(memberId).orElseThrow(() -> new NotFound("member", memberId));
        if (loans.countByBookAndReturnedIsNull(book) >= book.getCopies()) throw new Refusal("Every copy is out");
        if (loans.countByMemberAndReturnedIsNull(member) >= rules.mostLoans()) throw new Refusal("Too many loans");
        return slip(loans.save(new Loan(book, member, from.plusDays(days))), from);
    }

    public Slip takeBack(long id, LocalDate day) {
        Loan loan = loans.findById(id).orElseThrow(() -> new NotFound("loan", id));
        loan.giveBack(day);
        return slip(loan, day);
    }

    @Transactional(readOnly = true)
    public List<Slip> overdue(LocalDate day) { return loans.overdueOn(day).stream().map(loan -> slip(loan, day)).toList(); }

    private Slip slip(Loan loan, LocalDate day) {
        long late = Math.max(0, ChronoUnit.DAYS.between(loan.getDue(), day));
        return new Slip(loan.getId(), loan.getBook().getTitle(), loan.getMember().getName(), loan.getDue(),
                        rules.dailyFine().multiply(BigDecimal.valueOf(late)));
    }
}

package org.example.library.loans;

import jakarta.persistence.*;
import jakarta.validation.constraints.NotNull;
import java.time.LocalDate;
import org.example.library.Stored;
import org.example.library.catalog.Book;
import org.example.library.members.Member;

@Entity
public class Loan extends Stored {
    @ManyToOne(fetch = FetchType.LAZY, optional = false) private Book book;
    @ManyToOne(fetch = FetchType.LAZY, optional = false) private Member member;
    @NotNull private LocalDate due;
    private LocalDate returned;

    protected Loan() {}

    Loan(Book book, Member member, LocalDate due) {
        this.book = book;
        this.member = member;
        this.due = due;
    }

    public Book getBook() { return book; }
    public Member getMember() { return member; }
    public LocalDate getDue() { return due; }
    public LocalDate getReturned() { return returned; }
    void giveBack(LocalDate day) { returned = day; }
}

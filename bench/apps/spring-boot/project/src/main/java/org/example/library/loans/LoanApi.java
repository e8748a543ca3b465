package org.example.library.loans;

import jakarta.validation.Valid;
import jakarta.validation.constraints.*;
import java.time.LocalDate;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.*;

@RestController
@RequestMapping("/api/loans")
class LoanApi {
    record Request(@NotNull Long bookId, @NotNull Long memberId, @NotNull LocalDate from, @Min(1) @Max(28) int days) {}

    private final Desk desk;

    LoanApi(Desk desk) { this.desk = desk; }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    Desk.Slip lend(@Valid @RequestBody Request request) {
        return desk.lend(request.bookId(), request.memberId(), request.from(), request.days());
    }

    @PutMapping("/{id}/return")
    Desk.Slip takeBack(@PathVariable long id, @RequestParam LocalDate on) { return desk.takeBack(id, on); }

    @GetMapping("/overdue")
    List<Desk.Slip> overdue(@RequestParam LocalDate on) { return desk.overdue(on); }
}

package org.example.library.members;

import jakarta.validation.Valid;
import org.example.library.NotFound;
import org.example.library.loans.Loans;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.validation.BindingResult;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.*;

@Controller
@RequestMapping("/members")
class MemberPages {
    private final Members members;
    private final Loans loans;

    MemberPages(Members members, Loans loans) {
        this.members = members;
        this.loans = loans;
    }

    @InitBinder
    void restrict(WebDataBinder binder) { binder.setAllowedFields("name", "email", "city"); }

    @GetMapping("/{id}")
    String show(@PathVariable long id, Model model) {
        Member member = members.findById(id).orElseThrow(() -> new NotFound("member", id));
        model.addAttribute("member", member).addAttribute("loans", loans.findByMemberOrderByDueAscIdAsc(member));
        return "members/member";
    }

    @GetMapping("/new")
    String form(Member member) { return "members/form"; }

    @PostMapping("/new")
    String join(@Valid Member member, BindingResult errors) {
        if (members.existsByEmailIgnoreCase(member.getEmail())) errors.rejectValue("email", "taken");
        return errors.hasErrors() ? "members/form" : "redirect:/members/" + members.save(member).getId();
    }
}

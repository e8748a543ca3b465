/** @constructor */
function Cart() { this.lines = {}; }
Cart.prototype.add = function(name, price, count) {
  if (count === undefined) count = 1;
  this.lines[name] = {price: price, count: count};
};
Cart.prototype.total = function() {
  var sum = 0;
  for (var name in this.lines) sum += this.lines[name].price * this.lines[name].count;
  return Math.round(sum * (100 + 19)) / 100;
};
try { window['cart'] = new Cart(); } catch (problem) { alert(problem); }

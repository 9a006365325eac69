<?xml version="1.0" encoding="UTF-8"?>
<!-- One visit to a web shop. It uses login.xml, address.xml and checkout.xml, which uses
     payment.tml. The profile "buyer" knows what to get, and "browser" only looks.
     Costs are seconds of a browser test. All figures are made up. -->
<Model name="shop" sink="Left">
  <State name="Enter">
    <Arc event="open home page" to="Home" probability="55%"/>
    <Arc event="follow search engine" to="Product" probability="35%"/>
    <Arc event="follow newsletter" to="Offers"/>
  </State>

  <State name="Home">
    <Arc event="search" to="Results" weight="8"><Profile name="buyer" weight="20"/></Arc>
    <Arc event="pick category" to="Category" weight="6"><Profile name="browser" weight="15"/></Arc>
    <Arc event="see offers" to="Offers" weight="2"/>
    <Arc event="open account" to="Account" model="login">
      <Return event="give up" to="Home"/>
    </Arc>
    <Arc event="ask for help" to="Help" weight="0.3"/>
    <Arc event="leave" to="Left" weight="3"/>
  </State>

  <State name="Category">
    <Arc event="view product" to="Product" weight="6"/>
    <Arc event="next page" to="Category" weight="2"><Profile name="browser" weight="6"/></Arc>
    <Arc event="filter" to="Results" weight="2"/>
    <Arc event="go home" to="Home"/>
    <Arc event="leave" to="Left"/>
  </State>

  <State name="Results">
    <Arc event="view product" to="Product" weight="7"/>
    <Arc event="search" to="Results" weight="2"/>
    <Arc event="search for nonsense" to="No Results" weight="0.5"/>
    <Arc event="leave" to="Left"/>
  </State>

  <State name="No Results">
    <Arc event="search" to="Results" probability="2/3"/>
    <Arc event="leave" to="Left"/>
  </State>

  <State name="Offers">
    <Arc event="view product" to="Product" weight="3"/>
    <Arc event="go home" to="Home"/>
    <Arc event="leave" to="Left"/>
  </State>

  <State name="Product">
    <Arc event="add to cart" to="Cart" probability="0.2" requirements="CART-1">
      <Profile name="buyer" probability="0.6"/>
      <Profile name="browser" probability="0.02"/>
    </Arc>
    <Arc event="read reviews" to="Reviews" weight="2"/>
    <Arc event="view product" to="Product" weight="2"/>
    <Arc event="go back" to="Category" weight="3"/>
    <Arc event="leave" to="Left" weight="3"/>
  </State>

  <State name="Reviews">
    <Arc event="go back" to="Product" weight="5"/>
    <Arc event="leave" to="Left"/>
  </State>

  <State name="Cart">
    <Arc event="check out" to="Ordered" model="checkout" weight="5" requirements="ORDER-1">
      <Profile name="buyer" weight="15"/>
      <Return event="give up" to="Cart"/>
      <Return event="back to cart" to="Cart"/>
    </Arc>
    <Arc event="change quantity" to="Cart" requirements="CART-2"/>
    <Arc event="enter voucher" to="Voucher" weight="0.5"/>
    <Arc event="empty cart" to="Home" weight="0.5" requirements="CART-2"/>
    <Arc event="keep shopping" to="Category" weight="3"/>
    <Arc event="leave" to="Left" weight="2"/>
  </State>

  <State name="Voucher">
    <Arc event="valid code" to="Cart" probability="0.7" loss="5" expected="the total falls"/>
    <Arc event="expired code" to="Voucher" probability="0.2" loss="20" expected="the total stays"/>
    <Arc event="go back" to="Cart"/>
  </State>

  <State name="Account">
    <Arc event="list orders" to="Orders" weight="6"/>
    <Arc event="change address" to="Account" model="address"/>
    <Arc event="delete account" to="Left" weight="0" loss="100" cost="5"/>
    <Arc event="go home" to="Home" weight="3"/>
  </State>

  <State name="Orders">
    <Arc event="track parcel" to="Orders" weight="3" cost="2"/>
    <Arc event="return goods" to="Return"/>
    <Arc event="go back" to="Account"/>
    <Arc event="leave" to="Left" weight="4"/>
  </State>

  <State name="Return">
    <Arc event="ask for refund" to="Orders" probability="0.8" loss="50" cost="4"/>
    <Arc event="go back" to="Orders"/>
  </State>

  <State name="Help">
    <Arc event="send question" to="Home" cost="3"/>
    <Arc event="leave" to="Left"/>
  </State>

  <State name="Ordered" sink="true"/>
</Model>
